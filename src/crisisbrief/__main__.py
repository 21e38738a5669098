from crisisbrief.cli import main

raise SystemExit(main())
