from packsum.cli import main

main()
