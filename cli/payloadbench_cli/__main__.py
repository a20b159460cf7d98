from payloadbench_cli.main import main

main()
