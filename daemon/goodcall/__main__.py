from goodcall.client.main import main

raise SystemExit(main())
