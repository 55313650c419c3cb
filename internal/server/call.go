package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"sealbook/client"
)

// A call is one request on its way through the service. It is also its response writer.
type call struct {
	response
	request *http.Request
	id      string
	body    *body

	// These are set for a member route.
	client *client.Client
	*input
}

func (c *call) context() context.Context { return c.request.Context() }

// serve wraps a route in all that every request gets: guards, limits, errors as JSON, metrics and a line in the log.
func (s *Server) serve(r route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		start := time.Now()
		c := &call{w: w, control: http.NewResponseController(w), request: req, id: rand.Text()[:16]}
		c.body = s.newBody(c)
		secure(c.Header())
		c.Header().Set("X-Request-Id", c.id)
		s.metrics.inFlight.Inc()

		failure := s.run(r, c)
		cut := failure != nil && c.status != 0
		if failure != nil && !cut {
			c.refuse(failure)
		}
		s.metrics.inFlight.Dec()
		s.observe(r, c, failure, time.Since(start))
		if cut {
			// The status has gone out, so only a broken connection can say that the answer is not whole.
			panic(http.ErrAbortHandler)
		}
	})
}

func (s *Server) run(r route, c *call) (failure *problem) {
	defer func() {
		// A panic's value may quote a document, so only its type and stack are kept.
		if v := recover(); v != nil {
			failure = problemOf(fmt.Errorf("panic of type %T\n%s", v, debug.Stack()))
		}
	}()
	defer c.body.release()
	if err := s.admit(r, c); err != nil {
		// A reader's error may have lost its kind on the way through a parser.
		if c.body.failure != nil {
			return c.body.failure
		}
		return problemOf(err)
	}
	return nil
}

func (s *Server) admit(r route, c *call) error {
	if err := s.checkSite(c.request); err != nil {
		return err
	}
	if r.access >= member || r.access != anyone && s.exposed {
		identity, err := s.authenticate(c.request)
		if err != nil {
			return err
		}
		if c.client, err = s.clientOf(c.context(), identity); err != nil {
			return err
		}
	}
	if r.access >= stateless {
		if !s.requests.take() {
			return errBusy
		}
		defer s.requests.give()
	}
	if r.access >= member {
		c.input = &input{request: c.request, body: c.body, allowed: r.options, spool: spool{dir: s.outbox.dir}}
		defer c.spool.close()
		if err := c.parse(); err != nil {
			return err
		}
	}
	if r.access == member {
		if err := c.readForm(nil); err != nil {
			return err
		}
	}
	if err := r.handle(c); err != nil {
		return err
	}
	return c.finish()
}

// observe logs the route and never the URL, which may hold a file's name or a
// purpose. Of an error it logs the cause only if the fault is the service's own.
func (s *Server) observe(r route, c *call, failure *problem, took time.Duration) {
	status, level := cmp.Or(c.status, http.StatusOK), slog.LevelInfo
	attrs := make([]slog.Attr, 0, 12)
	if c.client != nil {
		attrs = append(attrs, slog.String("identity", c.client.Identity()))
	}
	if failure != nil {
		status, attrs = failure.status, append(attrs, slog.String("code", failure.Code))
		if status >= http.StatusInternalServerError {
			level, attrs = slog.LevelError, append(attrs, slog.Any("cause", failure.cause))
		}
	} else if r.access <= probe {
		level = slog.LevelDebug
	}
	s.metrics.observe(r.pattern, status, took)
	s.config.Logger.LogAttrs(c.context(), level, "request", append(attrs,
		slog.String("id", c.id), slog.String("route", r.pattern), slog.Int("status", status), slog.String("remote", c.request.RemoteAddr),
		slog.Int64("bytesIn", c.body.read), slog.Int64("bytesOut", c.written), slog.Float64("ms", float64(took.Microseconds())/1000),
	)...)
}
