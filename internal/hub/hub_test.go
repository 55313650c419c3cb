package hub

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// serve starts a hub with one model, whose weights lie in a store that answers only GET.
func serve(t *testing.T, served string) (*Client, *httptest.Server) {
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, served)
	}))
	t.Cleanup(store.Close)
	mux := http.NewServeMux()
	mux.HandleFunc("HEAD /acme/tiny/resolve/main/config.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Repo-Commit", "c0ffee")
	})
	mux.HandleFunc("/acme/tiny/resolve/c0ffee/config.json", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") })
	// A mirror serves large files itself, and tags them only in answer to HEAD.
	mux.HandleFunc("HEAD /acme/mirrored/resolve/main/config.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Repo-Commit", "c0ffee")
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte("123"))))
	})
	mux.HandleFunc("/acme/mirrored/resolve/c0ffee/config.json", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, served) })
	mux.HandleFunc("/acme/tiny/resolve/c0ffee/weights", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte("123"))))
		http.Redirect(w, r, store.URL, http.StatusFound)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HOME", t.TempDir())
	for _, name := range []string{"HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"} {
		t.Setenv(name, "")
	}
	return FromEnvironment(), server
}

var files = []string{"config.json", "weights"}

func TestFetchFillsTheCacheAndThenNeedsNoHub(t *testing.T) {
	client, server := serve(t, "123")
	dir, err := client.Fetch(t.Context(), "acme/tiny", files, []string{"extra.json"})
	require.NoError(t, err)
	require.Equal(t, filepath.Join(os.Getenv("HF_HOME"), "hub", "models--acme--tiny", "snapshots", "c0ffee"), dir)
	weights, err := os.ReadFile(filepath.Join(dir, "weights"))
	require.NoError(t, err)
	require.Equal(t, "123", string(weights))

	server.Close()
	again, err := client.Fetch(t.Context(), "acme/tiny", files, []string{"extra.json"})
	require.NoError(t, err)
	require.Equal(t, dir, again)
}

func TestFetchNamesTheCause(t *testing.T) {
	client, _ := serve(t, "damaged")
	for name, want := range map[string]string{
		"acme/tiny":     "fetching weights of acme/tiny: the download does not match its checksum",
		"acme/mirrored": "fetching config.json of acme/mirrored: the download does not match its checksum",
		"acme/other":    "fetching config.json of acme/other: file does not exist",
		"../tiny":       `"../tiny" is not a model's name, which has the form OWNER/MODEL`,
	} {
		_, err := client.Fetch(t.Context(), name, files, nil)
		require.EqualError(t, err, want)
	}
	client.Offline = true
	_, err := client.Fetch(t.Context(), "acme/tiny", files, nil)
	require.ErrorContains(t, err, "HF_HUB_OFFLINE is set", "the damaged file was not kept")
}

func TestOfflineIsReadAsThePythonClientReadsIt(t *testing.T) {
	for value, want := range map[string]bool{"1": true, "YES": true, "on": true, "True": true, "0": false, "": false} {
		t.Setenv("HF_HUB_OFFLINE", value)
		require.Equal(t, want, FromEnvironment().Offline, value)
	}
}
