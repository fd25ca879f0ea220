# Sources of fresh values.
libraries:
  - name: google/uuid
    module: github.com/google/uuid
    packages: [github.com/google/uuid]
    reach: pure
    calls:
      - {names: [New, NewString, NewRandom*, NewUUID, NewV6*, NewV7*, NewDCE*], effect: fresh}

  - name: gofrs/uuid
    module: github.com/gofrs/uuid/v5
    packages: [github.com/gofrs/uuid/...]
    reach: pure
    calls:
      - {names: [NewV1*, NewV4, NewV6*, NewV7*, Gen*.NewV1*, Gen*.NewV4, Gen*.NewV6*, Gen*.NewV7*], effect: fresh}

  - name: satori/go.uuid
    module: github.com/satori/go.uuid
    packages: [github.com/satori/go.uuid]
    reach: pure
    calls:
      - {names: [NewV1, NewV2, NewV4], effect: fresh}

  - name: oklog/ulid
    module: github.com/oklog/ulid/v2
    packages: [github.com/oklog/ulid/...]
    reach: pure
    calls:
      - {names: [Make, MustNew*, New, Now], effect: fresh}

  - name: rs/xid
    module: github.com/rs/xid
    packages: [github.com/rs/xid]
    reach: pure
    calls:
      - {names: [New, NewWithTime], effect: fresh}

  - name: segmentio/ksuid
    module: github.com/segmentio/ksuid
    packages: [github.com/segmentio/ksuid]
    reach: pure
    calls:
      - {names: [New, NewRandom*], effect: fresh}

  - name: matoous/go-nanoid
    module: github.com/matoous/go-nanoid/v2
    packages: [github.com/matoous/go-nanoid/...]
    reach: pure
    calls:
      - {names: [New, Must, Generate, MustGenerate], effect: fresh}

  - name: hashicorp/go-uuid
    module: github.com/hashicorp/go-uuid
    packages: [github.com/hashicorp/go-uuid]
    reach: pure
    calls:
      - {names: [Generate*], effect: fresh}

  - name: lithammer/shortuuid
    module: github.com/lithammer/shortuuid/v4
    packages: [github.com/lithammer/shortuuid/...]
    reach: pure
    calls:
      - {names: [New, NewWithEncoder, NewWithAlphabet], effect: fresh}
