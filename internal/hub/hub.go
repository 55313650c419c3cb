// Package hub fetches a model's files from Hugging Face into the cache that its
// Python client uses, so that neither downloads what the other has.
package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Client reaches one hub through one cache.
type Client struct {
	Endpoint string
	Cache    string
	Token    string
	Offline  bool
	// Progress, if set, is told the bytes of a file received so far.
	Progress func(file string, received, total int64)
}

// FromEnvironment returns the client that the HF_ variables describe.
func FromEnvironment() *Client {
	user, _ := os.UserHomeDir() // without one, the cache lies under the working folder
	caches := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(user, ".cache"))
	home := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(caches, "huggingface"))
	// The Python client takes these four for true, in any case.
	offline := slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE")))
	return &Client{
		Endpoint: cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"),
		Cache:    cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(home, "hub")),
		Token:    os.Getenv("HF_TOKEN"),
		Offline:  offline,
	}
}

var (
	modelName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)
	commitID  = regexp.MustCompile(`^[0-9a-f]+$`)
)

// IsName reports whether name has the form OWNER/MODEL.
func IsName(name string) bool { return modelName.MatchString(name) }

// Fetch returns a folder that holds the files of a model, all from one commit.
// It asks the hub only for files that the cache lacks, and for the optional
// ones only when it has to ask for another.
func (c *Client) Fetch(ctx context.Context, name string, required, optional []string) (string, error) {
	if !IsName(name) {
		return "", fmt.Errorf("%q is not a model's name, which has the form OWNER/MODEL", name)
	}
	s := snapshot{Client: c, name: name, root: filepath.Join(c.Cache, "models--"+strings.Replace(name, "/", "--", 1))}
	if ref, err := os.ReadFile(s.ref()); err == nil && commitID.Match(ref) {
		s.commit = string(ref)
	}
	if !slices.ContainsFunc(required, s.lacks) {
		return s.dir(), nil
	}
	if c.Offline {
		return "", fmt.Errorf("%s is not in %s, and HF_HUB_OFFLINE is set", name, c.Cache)
	}
	// The required files come last, so that having them means having all.
	for _, file := range slices.Concat(optional, required) {
		if !s.lacks(file) {
			continue
		}
		if err := s.download(ctx, file); err != nil && !(errors.Is(err, fs.ErrNotExist) && slices.Contains(optional, file)) {
			return "", fmt.Errorf("fetching %s of %s: %w", file, name, err)
		}
	}
	return s.dir(), errors.Join(os.MkdirAll(filepath.Dir(s.ref()), 0o755), os.WriteFile(s.ref(), []byte(s.commit), 0o644))
}

// A snapshot is a model at one commit, which is empty until the hub names it.
type snapshot struct {
	*Client
	name, root, commit string
}

func (s *snapshot) ref() string { return filepath.Join(s.root, "refs", "main") }
func (s *snapshot) dir() string { return filepath.Join(s.root, "snapshots", s.commit) }

func (s *snapshot) lacks(file string) bool {
	_, err := os.Stat(filepath.Join(s.dir(), file))
	return s.commit == "" || err != nil
}

// download asks for a file's commit and checksum by HEAD, as the Python client
// does: mirrors need not give them with the file.
func (s *snapshot) download(ctx context.Context, file string) error {
	head, err := s.ask(ctx, &http.Client{CheckRedirect: stayOnHub}, http.MethodHead, file)
	if err != nil {
		return err
	}
	head.Body.Close()
	s.commit = cmp.Or(s.commit, header(head, "X-Repo-Commit"))
	if !commitID.MatchString(s.commit) {
		return errors.New("the hub named no commit")
	}
	response, err := s.ask(ctx, http.DefaultClient, http.MethodGet, file)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return s.store(file, response, cmp.Or(header(head, "X-Linked-Etag"), header(head, "Etag")))
}

// stayOnHub stops at a redirect to the store of large files, whose tags are not their checksums.
func stayOnHub(next *http.Request, via []*http.Request) error {
	if next.URL.Host != via[0].URL.Host || len(via) > 10 {
		return http.ErrUseLastResponse
	}
	return nil
}

func (s *snapshot) ask(ctx context.Context, client *http.Client, method, file string) (*http.Response, error) {
	address := fmt.Sprintf("%s/%s/resolve/%s/%s", strings.TrimSuffix(s.Endpoint, "/"), s.name, cmp.Or(s.commit, "main"), file)
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	if s.Token != "" {
		request.Header.Set("Authorization", "Bearer "+s.Token)
	}
	response, err := client.Do(request)
	if err != nil || response.StatusCode == http.StatusOK || method == http.MethodHead && response.StatusCode/100 == 3 {
		return response, err
	}
	response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return nil, fs.ErrNotExist
	}
	return nil, fmt.Errorf("the hub answered %s", response.Status)
}

// header finds a header in a response or in the redirects that led to it.
func header(response *http.Response, name string) (value string) {
	for ; response != nil && value == ""; response = response.Request.Response {
		value = response.Header.Get(name)
	}
	return strings.Trim(value, `"`)
}

// store puts a file in place only once it is whole, and matches its tag
// if that is a SHA-256, as it is for large files.
func (s *snapshot) store(file string, response *http.Response, tag string) error {
	if err := os.MkdirAll(s.dir(), 0o755); err != nil {
		return err
	}
	part, err := os.CreateTemp(s.root, "*.incomplete")
	if err != nil {
		return err
	}
	defer os.Remove(part.Name())
	digest := sha256.New()
	_, err = io.Copy(io.MultiWriter(part, digest, &meter{s.Progress, file, 0, response.ContentLength}), response.Body)
	if err := errors.Join(err, part.Chmod(0o644), part.Close()); err != nil {
		return err
	}
	if len(tag) == 2*sha256.Size && tag != hex.EncodeToString(digest.Sum(nil)) {
		return errors.New("the download does not match its checksum")
	}
	return os.Rename(part.Name(), filepath.Join(s.dir(), file))
}

type meter struct {
	report          func(file string, received, total int64)
	file            string
	received, total int64
}

func (m *meter) Write(p []byte) (int, error) {
	if m.received += int64(len(p)); m.report != nil {
		m.report(m.file, m.received, m.total)
	}
	return len(p), nil
}
