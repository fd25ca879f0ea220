version: 1
handlers:
  - example.com/queues/own/port.Sweeper.Sweep
  - example.com/queues/own.Clerk.Configured
