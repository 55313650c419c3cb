// Package console holds the web console: plain HTML, CSS and JavaScript modules
// that are served as they are written, and call the service's API.
package console

import (
	"embed"
	"net/http"
)

//go:embed index.html assets
var files embed.FS

// policy admits nothing from elsewhere and nothing inline. With trusted types
// required and none defined, no string can become markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the page at / and its files under /assets/.
func Handler() http.Handler {
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Referrer-Policy", "same-origin")
		server.ServeHTTP(w, r)
	})
}
