# Libraries whose calls are no operation to retry, or a local one.
libraries:
  - name: loggers
    module: go.uber.org/zap
    packages: [go.uber.org/zap/..., github.com/sirupsen/logrus, github.com/rs/zerolog/..., github.com/go-logr/logr, k8s.io/klog/...,
      github.com/golang/glog]
    reach: pure
    purpose: logger

  - name: metrics and traces
    module: go.opentelemetry.io/otel
    packages: [go.opentelemetry.io/otel, go.opentelemetry.io/otel/attribute, go.opentelemetry.io/otel/metric, go.opentelemetry.io/otel/trace,
      github.com/prometheus/client_golang/prometheus, github.com/prometheus/client_golang/prometheus/promauto]
    reach: pure
    purpose: logger

  - name: prompts
    module: github.com/manifoldco/promptui
    packages: [github.com/manifoldco/promptui, github.com/AlecAivazis/survey/v2, github.com/chzyer/readline, github.com/peterh/liner,
      github.com/charmbracelet/huh]
    purpose: prompt

  - name: error wrappers
    module: github.com/pkg/errors
    packages: [github.com/pkg/errors, go.uber.org/multierr]
    reach: pure

  - name: decoders
    module: google.golang.org/protobuf
    packages: [google.golang.org/protobuf/..., go.yaml.in/yaml/*, gopkg.in/yaml.v*, sigs.k8s.io/yaml, github.com/BurntSushi/toml, github.com/json-iterator/go]
    reach: pure
    calls:
      - {names: [Unmarshal*, "*.Unmarshal", Decoder.Decode], effect: decode}

  - name: other libraries that only compute
    module: golang.org/x/text
    packages: [golang.org/x/text/..., golang.org/x/time/rate, golang.org/x/net/html/..., golang.org/x/net/idna, golang.org/x/crypto/bcrypt,
      github.com/shopspring/decimal, github.com/golang-jwt/jwt/...]
    reach: pure

  - name: gofrs/flock
    module: github.com/gofrs/flock
    packages: [github.com/gofrs/flock]
    reach: local
    calls:
      - {names: [Flock.Try*, Flock.Lock, Flock.RLock], effect: probe}

  - name: bbolt
    module: go.etcd.io/bbolt
    packages: [go.etcd.io/bbolt]
    reach: local

  - name: sony/gobreaker
    module: github.com/sony/gobreaker/v2
    packages: [github.com/sony/gobreaker/...]
    errors:
      - {names: [ErrOpenState, ErrTooManyRequests], class: transient}
