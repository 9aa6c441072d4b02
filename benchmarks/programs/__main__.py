"""The entry point. Idle BLAS threads spin, and would count as CPU time, so none is started."""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

from benchmarks.programs.command import main

main()
