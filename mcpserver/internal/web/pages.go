package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
)

//go:embed pages
var pageFiles embed.FS

// A page is the name of an HTML file and its script. It is the same for every server and
// client: whatever a tool or a guest says is fetched by the script, and set as text.
type page string

const (
	docsPage  page = "docs"
	watchPage page = "watch"
)

// serve sends the page as one file, in which nothing but its own style and script may run.
func (p page) serve(w http.ResponseWriter, _ *http.Request) {
	style, script := pageFile("style.css"), pageFile("picture.js")+pageFile(string(p)+".js")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; connect-src 'self'; "+
		"img-src data:; media-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
		hashSource(style), hashSource(script)))
	whole := strings.NewReplacer("<style></style>", "<style>"+style+"</style>", "<script></script>", `<script type="module">`+script+"</script>")
	send(w, http.StatusOK, "text/html; charset=utf-8", []byte(whole.Replace(pageFile(string(p)+".html"))))
}

// pageFile drops the carriage returns of a Windows checkout, as a browser would before it hashes.
func pageFile(name string) string {
	data, _ := pageFiles.ReadFile("pages/" + name) // it is embedded
	return strings.ReplaceAll(string(data), "\r", "")
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
