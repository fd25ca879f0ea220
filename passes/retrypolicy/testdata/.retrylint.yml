policy:
  network_timeout: {retry: true, max_attempts: 4, backoff: exponential, initial_delay_ms: 500, dead_letter: fail_visible}
  rate_limit_exceeded: {retry: true, max_attempts: 3, backoff: linear, initial_delay_ms: 1000, dead_letter: fail_visible}
  invalid_response_format: {retry: false, dead_letter: fail_visible}
  unauthorized: {retry: false, dead_letter: alert_oncall}
  business_validation_failed: {retry: false, dead_letter: notify_user}
  gone_for_good: {retry: false, dead_letter: fail_visible, match: {statuses: [501], errors: [example.com/cases/sentinels.ErrPurged]}}
  warming_up: {retry: true, max_attempts: 3, initial_delay_ms: 1000, dead_letter: fail_visible, match: {errors: [example.com/cases/sentinels.ErrCold]}}
