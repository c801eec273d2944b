from botdojo.cli import main

main()
