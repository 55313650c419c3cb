// Package token keeps the bearer tokens of the HTTP service, each of which
// stands for one identity.
package token

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sealbook/internal/durable"
)

// ErrUnknown means that a token was never made, or is revoked or expired.
var ErrUnknown = errors.New("the token is unknown, revoked or expired")

const (
	version = 1
	// prefix lets people and secret scanners tell what a stray token is.
	prefix   = "sbt_"
	idLength = 12
)

// Info describes a token without giving it away.
type Info struct {
	ID       string    `json:"id"`
	Identity string    `json:"identity"`
	Label    string    `json:"label,omitempty"`
	Created  time.Time `json:"created"`
	Expires  time.Time `json:"expires,omitzero"`
}

type entry struct {
	Version int `json:"version"`
	Info
}

// A Store is a folder with a file for each token, named by the token's hash.
// It caches nothing, so a running service sees a change at once.
type Store struct{ dir string }

// In returns the store in a home's folder for one ledger.
func In(home string) Store { return Store{filepath.Join(home, "tokens")} }

// New returns a fresh token, which no store knows.
func New() string { return prefix + rand.Text() }

func digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

func (s Store) path(digest string) string { return filepath.Join(s.dir, digest+".json") }

// Create makes a token for an identity. With a lifetime of zero it never expires.
func (s Store) Create(identity, label string, lifetime time.Duration) (string, Info, error) {
	token, now := New(), time.Now().UTC()
	info := Info{ID: digest(token)[:idLength], Identity: identity, Label: label, Created: now}
	if lifetime != 0 {
		info.Expires = now.Add(lifetime)
	}
	data, err := json.Marshal(entry{version, info})
	if err != nil {
		return "", Info{}, err
	}
	return token, info, durable.WriteFile(s.path(digest(token)), data)
}

// Identity returns whom a token stands for.
func (s Store) Identity(token string) (string, error) {
	info, err := read(s.path(digest(token)))
	if errors.Is(err, fs.ErrNotExist) || !info.Expires.IsZero() && time.Now().After(info.Expires) {
		return "", ErrUnknown
	}
	return info.Identity, err
}

// List describes the tokens, oldest first.
func (s Store) List() ([]Info, error) {
	paths, err := s.paths()
	if err != nil {
		return nil, err
	}
	infos := make([]Info, len(paths))
	for i, path := range paths {
		if infos[i], err = read(path); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(infos, func(a, b Info) int { return a.Created.Compare(b.Created) })
	return infos, nil
}

// Revoke ends the token that has an id.
func (s Store) Revoke(id string) error {
	paths, err := s.paths()
	if err != nil {
		return err
	}
	for _, path := range paths {
		if filepath.Base(path)[:idLength] == id {
			return errors.Join(os.Remove(path), durable.SyncDir(s.dir))
		}
	}
	return errors.New("no token has that id; 'sealbook token list' shows them")
}

func (s Store) paths() (paths []string, err error) {
	files, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, f := range files {
		if len(f.Name()) == 2*sha256.Size+len(".json") {
			paths = append(paths, filepath.Join(s.dir, f.Name()))
		}
	}
	return paths, err
}

func read(path string) (Info, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Info{}, err
	}
	var e entry
	if json.Unmarshal(data, &e) != nil || e.Version != version || e.Identity == "" {
		return Info{}, fmt.Errorf("%s is damaged, or needs a later Sealbook", path)
	}
	return e.Info, nil
}
