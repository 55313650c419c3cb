package server

import (
	"cmp"
	"strconv"
	"strings"

	"sealbook/client"
)

// list returns the values of an option that may be repeated or parted by commas.
func (in *input) list(name string) (values []string) {
	for _, value := range in.options[name] {
		for item := range strings.SplitSeq(value, ",") {
			values = append(values, strings.TrimSpace(item))
		}
	}
	return values
}

// numbers refuses an empty value: a missing record number must not come to mean all records.
func (in *input) numbers(name string) (numbers []int, err error) {
	for _, value := range in.list(name) {
		n, err := strconv.Atoi(value)
		if err != nil || n < 0 {
			return nil, badRequest("%s must be a whole number", name)
		}
		numbers = append(numbers, n)
	}
	return numbers, nil
}

// limit returns the option of that name, or zero.
func (in *input) limit() (int, error) {
	numbers, err := in.numbers("limit")
	return cmp.Or(numbers...), err
}

// sharing returns the options that say who may see a document.
func (in *input) sharing() (opts client.SubmitOptions, err error) {
	for _, party := range in.list("party") {
		org, role, ok := strings.Cut(party, "=")
		if !ok {
			return opts, badRequest("a party is ORG=ROLE")
		}
		opts.Parties = append(opts.Parties, client.Party{Org: org, Role: role})
	}
	opts.ShareBody, err = in.flag("shareBody")
	return opts, err
}

func (in *input) flag(name string) (bool, error) {
	set, err := strconv.ParseBool(in.options.Get(name))
	if err != nil && in.options.Has(name) {
		return false, badRequest("%s must be true or false", name)
	}
	return set, nil
}
