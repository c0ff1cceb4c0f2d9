from rcxhost.cli import main

main()
