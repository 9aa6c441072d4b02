from dedux.cli.main import main

main()
