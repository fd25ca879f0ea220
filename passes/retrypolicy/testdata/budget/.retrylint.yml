policy: {retry_budget: 3}
