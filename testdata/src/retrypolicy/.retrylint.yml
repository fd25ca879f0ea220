rules: {hotretry: false}
policy:
  network_timeout: {retry: true, max_attempts: 3, backoff: linear, initial_delay_ms: 250, dead_letter: fail_visible}
