# a type or a method that stands for a shared counter of retries
sharedBudgets: [budget*, allowance, retry quota, retry token*, retries left, retries remaining, remaining retries]
