policy: retry-policy.json
deadLetters:
  queue_for_manual_review: [example.com/examples/agent/kit.QueueForReview]
