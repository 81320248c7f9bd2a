//go:build race

package compattest

const racing = true
