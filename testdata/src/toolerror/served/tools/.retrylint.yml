rules: {toolerror: false}
