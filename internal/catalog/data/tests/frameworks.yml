# Modules whose packages, like "testing", only tests import.
- github.com/cucumber/godog
- github.com/onsi/ginkgo
- github.com/onsi/gomega
- github.com/stretchr/testify
- gotest.tools
