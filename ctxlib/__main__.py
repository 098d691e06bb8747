from ctxlib.cli.main import main

main()
