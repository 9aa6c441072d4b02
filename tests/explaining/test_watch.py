import os
import signal
import subprocess
import sys
from pathlib import Path
from threading import Timer

ROOT = Path(__file__).parents[2]
RULES = (
    "use sentence. model say(word: symbol, as: symbol).\ngoal <- word(W, _, _), say(W, T) yields T"
)


def test_each_save_runs_it_again(tmp_path):
    (tmp_path / "main.dx").write_text("use rules.")
    (tmp_path / "rules.dx").write_text(RULES)
    (tmp_path / "say.tsv").write_text("a\tfirst\n")
    with subprocess.Popen(
        [sys.executable, "-m", "dedux", "run", "main.dx", "--watch", "--facts", "."],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    ) as watcher:
        watcher.stdin.write("a\n")
        watcher.stdin.close()
        (patience := Timer(300, watcher.kill)).start()

        def next_run():
            lines = []
            while (line := watcher.stdout.readline()) and "waiting" not in line:
                lines.append(line)
            return "".join(lines)

        try:
            assert "rules.dx:2" in next_run()  # it lacks its full stop
            (tmp_path / "rules.dx").write_text(RULES + ".")
            assert next_run() == "dedux: rules.dx changed\nfirst\n"
            (tmp_path / "new").write_text("a\tsecond\n")
            (tmp_path / "new").replace(tmp_path / "say.tsv")  # as editors save
            assert next_run() == "dedux: say.tsv changed\nsecond\n"
        finally:
            patience.cancel()
            watcher.send_signal(signal.SIGINT)
