- id: context-gateway
  name: Scan for credentials
  description: Refuses a commit that holds a credential. Needs context-gateway on PATH.
  entry: context-gateway scan --
  language: system
