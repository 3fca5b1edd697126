from vocabtool.cli import main

main()
