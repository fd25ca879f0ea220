- id: retrylint
  name: retrylint
  description: Reports faulty retries among those that the commit adds or changes.
  entry: retrylint
  args: [-new-from-rev=HEAD]
  language: golang
  types: [go]
  pass_filenames: false
