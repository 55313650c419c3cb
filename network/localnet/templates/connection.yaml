name: sealbook-{{.Org}}
version: 1.0.0
client:
  organization: {{.Org}}
channels:
  {{.Channel}}:
    orderers:
{{- range .Orderers}}
      - {{.Name}}
{{- end}}
    peers:
{{- range .Peers}}
      {{.Name}}: {endorsingPeer: true, chaincodeQuery: true, ledgerQuery: true, eventSource: true}
{{- end}}
organizations:
{{- range $org := .Orgs}}
  {{$org}}:
    mspid: {{$org}}
    cryptoPath: {{$org}}/users/{username}/msp
    peers:
{{- range $.Peers}}{{if eq .Org $org}}
      - {{.Name}}
{{- end}}{{end}}
{{- end}}
peers:
{{- range .Peers}}{{template "node" .}}{{end}}
orderers:
{{- range .Orderers}}{{template "node" .}}{{end}}
{{define "node"}}
  {{.Name}}:
    url: grpcs://{{.Address}}
    tlsCACerts:
      pem: {{printf "%q" .TLSRoot}}
{{- end -}}
