package main

import (
	"context"
	"io"
	"os"

	"sealbook/client"
	"sealbook/model"
)

func (b *bench) sdk(ctx context.Context) (calls, func(), error) {
	detector, err := model.Default()
	if err == nil {
		detector, err = detector.With(model.Config{}) // a cache of its own
	}
	if err != nil {
		return nil, nil, err
	}
	c, err := client.New(ctx, client.Config{Home: b.home(), Detector: detector})
	if err != nil {
		return nil, nil, err
	}
	type call func(ctx context.Context, file *os.File, sealed string) error
	on := func(readsDocument bool, use call) func(context.Context, string, string) error {
		return func(ctx context.Context, document, sealed string) error {
			name := sealed
			if readsDocument {
				name = document
			}
			file, err := os.Open(name)
			if err != nil {
				return err
			}
			defer file.Close()
			return use(ctx, file, sealed)
		}
	}
	return calls{
		"detect": on(true, func(ctx context.Context, file *os.File, _ string) error {
			for _, err := range c.Detect(ctx, client.Document{Name: file.Name(), Content: file}) {
				if err != nil {
					return err
				}
			}
			return nil
		}),
		"redact": on(true, func(ctx context.Context, file *os.File, _ string) error {
			return c.Redact(ctx, client.Document{Name: file.Name(), Content: file}, io.Discard)
		}),
		"submit": on(true, func(ctx context.Context, file *os.File, sealed string) error {
			_, err := c.Submit(ctx, client.Document{Name: file.Name(), Content: file}, sealed, client.SubmitOptions{})
			return err
		}),
		"open": on(false, func(ctx context.Context, file *os.File, _ string) error {
			o, err := c.Open(ctx, file, client.OpenOptions{})
			if err == nil {
				_, err = o.WriteDocument(ctx, io.Discard)
			}
			return err
		}),
		"verify": on(false, func(ctx context.Context, file *os.File, _ string) error {
			_, err := c.Verify(ctx, file)
			return err
		}),
		"prove": on(false, func(ctx context.Context, file *os.File, _ string) error {
			_, err := c.Prove(ctx, file, client.ProveOptions{Types: []string{provedType}})
			return err
		}),
		"find": on(false, func(ctx context.Context, file *os.File, _ string) error {
			_, err := c.Find(ctx, file, soughtName)
			return err
		}),
		"log": on(false, func(ctx context.Context, _ *os.File, _ string) error {
			_, err := c.Log(ctx, client.LogQuery{})
			return err
		}),
		"erase": on(false, func(ctx context.Context, file *os.File, _ string) error {
			_, err := c.Erase(ctx, file)
			return err
		}),
	}, func() { _ = c.Close() }, nil
}
