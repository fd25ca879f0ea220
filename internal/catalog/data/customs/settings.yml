# a folder, as it is spelled, that holds tests that are written as ordinary packages, and their helpers
testFolders: [test, tests, e2e, testing, testutil, testutils, testhelper, testhelpers, mock, mocks, mocktest]
