policy:
  network_timeout: {retry: true, max_attempts: 4, initial_delay_ms: 500, dead_letter: queue_for_manual_review}
deadLetters:
  queue_for_manual_review: [example.com/cases/deadletter.Queue.Add]
