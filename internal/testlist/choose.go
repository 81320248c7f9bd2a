package testlist

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Choice picks some tests. The zero value picks all.
type Choice struct {
	// Run is a regular expression that is sought in the name.
	Run string
	// A test must have all of Tags, and none of SkipTags.
	Tags, SkipTags []string
	// Shard is "i/n", with i from 1.
	Shard string
}

// From returns the chosen tests, in their order. It is an error if there are none, unless
// the other shards have them.
func (c Choice) From(tests []*Test) ([]*Test, error) {
	pattern, err := regexp.Compile(c.Run)
	if err != nil {
		return nil, fmt.Errorf(`run is a regular expression, so put \ before any of ( ) [ * + ? that stands for itself: %w`, err)
	}
	shard, shards, err := parseShard(c.Shard)
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	chosen := slices.DeleteFunc(slices.Clone(tests), func(t *Test) bool {
		for _, tag := range t.Tags {
			known[tag] = true
		}
		has := func(tag string) bool { return slices.Contains(t.Tags, tag) }
		lacks := func(tag string) bool { return !has(tag) }
		return !pattern.MatchString(t.Name) || slices.ContainsFunc(c.Tags, lacks) || slices.ContainsFunc(c.SkipTags, has)
	})
	for _, tag := range c.Tags {
		if len(known) == 0 {
			return nil, fmt.Errorf("no test has the tag %.40q, or any other: give them tags", tag)
		}
		if !known[tag] {
			return nil, fmt.Errorf("no test has the tag %.40q: %s", tag, suggest(tag, slices.Sorted(maps.Keys(known))))
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("no test has such a name and tags: ask for less")
	}
	return slices.DeleteFunc(chosen, func(t *Test) bool { return t.lot()%shards != shard-1 }), nil
}

func parseShard(text string) (shard, shards uint64, err error) {
	if text == "" {
		return 1, 1, nil
	}
	i, n, _ := strings.Cut(text, "/")
	shard, badShard := strconv.ParseUint(i, 10, 32)
	shards, badShards := strconv.ParseUint(n, 10, 32)
	if badShard != nil || badShards != nil || shard < 1 || shard > shards {
		return 0, 0, fmt.Errorf("the shard %.40q is not i/n with i from 1 to n: write it as in 1/4, and add 1 to an index that counts from 0", text)
	}
	return shard, shards, nil
}

// lot decides a test's shard. It depends on no other test, nor on where the list lies, and
// must stay the same in every release.
func (t *Test) lot() uint64 {
	sum := sha256.Sum256([]byte(filepath.Base(t.List) + "\n" + t.Name))
	return binary.BigEndian.Uint64(sum[:])
}
