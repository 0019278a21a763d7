{{- define "keys" -}}
- secretRef: {name: keys}
{{- end }}
