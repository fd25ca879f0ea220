- id: retrylint
  name: retrylint
  description: Reports the faulty retries that the commit brings.
  entry: retrylint
  args: [-staged]
  language: golang
  files: '(\.go|(^|/)go\.(mod|work)|retry[^/]*\.(ya?ml|json|baseline))$'
  pass_filenames: false
