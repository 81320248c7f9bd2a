// Package c64tools tests the C64's tools through the MCP server, on the stand-ins for VICE and
// the Ultimate.
package c64tools
