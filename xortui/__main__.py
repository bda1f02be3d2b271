from xortui.cli import main

main()
