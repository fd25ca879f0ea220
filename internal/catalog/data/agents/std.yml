# Packages whose functions do no more than compute with their operands. They neither ask a model nor do a tool's work.
pure:
  - bytes
  - cmp
  - encoding
  - encoding/ascii85
  - encoding/asn1
  - encoding/base32
  - encoding/base64
  - encoding/binary
  - encoding/csv
  - encoding/gob
  - encoding/hex
  - encoding/json
  - encoding/json/jsontext
  - encoding/json/v2
  - encoding/pem
  - encoding/xml
  - errors
  - fmt
  - maps
  - math
  - math/big
  - math/bits
  - math/cmplx
  - math/rand
  - math/rand/v2
  - path
  - path/filepath
  - reflect
  - regexp
  - regexp/syntax
  - slices
  - sort
  - strconv
  - strings
  - time
  - unicode
  - unicode/utf16
  - unicode/utf8

# Packages whose interfaces make a digest that stands for what was written to them.
hashes: [hash]
