from intentory.cli import main

main()
