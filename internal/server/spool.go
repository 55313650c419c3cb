package server

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"io"
	"os"

	"sealbook/internal/durable"
)

// spoolMemoryBytes is how much a spool holds before it moves to a file.
const spoolMemoryBytes = 1 << 20

// A spool holds a request's uploads so that they can be read more than once. On
// disk they are encrypted, under a key that exists only in this process's memory.
type spool struct {
	dir    string
	size   int64
	memory []byte
	// failure is the first error of the file, which a glance may have swallowed.
	failure error

	file    *os.File
	block   cipher.Block
	encrypt cipher.Stream
}

// add appends all of r, and returns a reader of it. glance, unless it is nil,
// reads as much of r as it likes on the way in.
func (s *spool) add(r io.Reader, glance func(io.Reader)) (*io.SectionReader, error) {
	start := s.size
	if glance != nil {
		glance(io.TeeReader(r, s))
	}
	_, err := io.Copy(s, r)
	if err == nil && s.file != nil {
		s.spill()
	}
	return io.NewSectionReader(s, start, s.size-start), cmp.Or(err, s.failure)
}

func (s *spool) Write(p []byte) (int, error) {
	if s.memory, s.size = append(s.memory, p...), s.size+int64(len(p)); len(s.memory) > spoolMemoryBytes {
		s.spill()
	}
	return len(p), s.failure
}

// spill moves what is in memory to the end of the file.
func (s *spool) spill() {
	if s.file == nil && s.failure == nil {
		s.failure = s.createFile()
	}
	if s.failure == nil {
		s.encrypt.XORKeyStream(s.memory, s.memory)
		_, s.failure = s.file.Write(s.memory)
	}
	s.memory = s.memory[:0]
}

func (s *spool) createFile() (err error) {
	key := make([]byte, 32)
	rand.Read(key)
	if s.block, err = aes.NewCipher(key); err != nil {
		return err
	}
	s.encrypt = s.keyStream(0)
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	s.file, err = os.CreateTemp(s.dir, durable.TempPrefix)
	return err
}

// keyStream returns AES-CTR from an offset on.
func (s *spool) keyStream(offset int64) cipher.Stream {
	var counter, skipped [aes.BlockSize]byte
	binary.BigEndian.PutUint64(counter[8:], uint64(offset/aes.BlockSize))
	stream := cipher.NewCTR(s.block, counter[:])
	stream.XORKeyStream(skipped[:], skipped[:offset%aes.BlockSize])
	return stream
}

func (s *spool) ReadAt(p []byte, offset int64) (int, error) {
	if s.file == nil {
		return bytes.NewReader(s.memory).ReadAt(p, offset)
	}
	n, err := s.file.ReadAt(p, offset)
	s.keyStream(offset).XORKeyStream(p[:n], p[:n])
	return n, err
}

// close removes the file. One that stays behind is unreadable, and the outbox's sweep takes it.
func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
