package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/plain"
)

// These types are the part of SARIF 2.1.0 that retrylint writes.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		CodeFlows    []sarifCodeFlow   `json:"codeFlows,omitempty"`
		Fixes        []sarifFix        `json:"fixes,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   sarifRegion   `json:"region"`
		} `json:"physicalLocation"`
		Message sarifText `json:"message,omitzero"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId,omitempty"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifCodeFlow struct {
		Threads []sarifThread `json:"threadFlows"`
	}
	sarifThread struct {
		Steps []sarifStep `json:"locations"`
	}
	sarifStep struct {
		Location sarifLocation `json:"location"`
	}
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion `json:"deletedRegion"`
		Inserted sarifText   `json:"insertedContent"`
	}
)

// sarifMessage keeps brackets from being read as a link.
func sarifMessage(text string) sarifText {
	return sarifText{Text: strings.ReplaceAll(text, "](", `\](`)}
}

func (r *Report) sarif(w io.Writer) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Invocations: []sarifInvocation{r.sarifInvocation()}, Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "retrylint", Version: r.Version}
	index := map[string]int{}
	for i, rule := range r.Rules {
		index[rule.Name] = i
		summary, _, _ := strings.Cut(rule.Doc, "\n")
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{
			ID: rule.Name, ShortDescription: sarifText{Text: summary}, FullDescription: sarifText{Text: summary}, Help: sarifText{rule.Doc, rule.Doc},
		})
	}
	prints := fingerprints{}
	for _, f := range r.Findings {
		fingerprints := map[string]string{"retrylint/v1": prints.next(f)}
		if hashes := r.source(f.Start.Filename).hashes(); f.Start.IsValid() && f.Start.Line <= len(hashes) {
			fingerprints["primaryLocationLineHash"] = hashes[f.Start.Line-1]
		}
		run.Results = append(run.Results, sarifResult{
			RuleID: f.Rule, RuleIndex: index[f.Rule], Level: string(f.Level), Message: sarifMessage(f.Message),
			Locations:    []sarifLocation{r.sarifLocation(f.Span, "")},
			Fingerprints: fingerprints,
			CodeFlows:    r.sarifFlows(f),
			Fixes:        r.sarifFixes(f),
		})
	}
	return WriteJSON(w, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func (r *Report) sarifInvocation() sarifInvocation {
	invocation := sarifInvocation{Successful: true}
	for _, p := range r.Problems {
		invocation.Successful = invocation.Successful && p.Warning
		message := sarifMessage(plain.Lines(Describe(p, r.Dir), "\n"))
		invocation.Notifications = append(invocation.Notifications, sarifNotification{string(levelOf(p)), message})
	}
	return invocation
}

func (r *Report) sarifFlows(f finding.Finding) []sarifCodeFlow {
	if len(f.Trace) == 0 {
		return nil
	}
	steps := []sarifStep{{r.sarifLocation(f.Span, f.Message)}}
	for _, step := range f.Trace {
		steps = append(steps, sarifStep{r.sarifLocation(step.Span, step.Message)})
	}
	return []sarifCodeFlow{{[]sarifThread{{steps}}}}
}

func (r *Report) sarifFixes(f finding.Finding) (fixes []sarifFix) {
	for _, fix := range f.Fixes {
		var changes []sarifChange
		for _, edit := range fix.Edits {
			at, file := r.sarifLocation(edit.Span, "").Physical, r.source(edit.Start.Filename)
			at.Region.StartLine, at.Region.StartColumn = file.at(edit.Start.Offset)
			at.Region.EndLine, at.Region.EndColumn = file.at(edit.End.Offset)
			i := slices.IndexFunc(changes, func(c sarifChange) bool { return c.Artifact == at.Artifact })
			if i < 0 {
				i, changes = len(changes), append(changes, sarifChange{Artifact: at.Artifact})
			}
			changes[i].Replacements = append(changes[i].Replacements, sarifReplacement{at.Region, sarifText{Text: edit.Text}})
		}
		fixes = append(fixes, sarifFix{sarifMessage(fix.Caption()), changes})
	}
	return fixes
}

func (r *Report) sarifLocation(span finding.Span, message string) sarifLocation {
	location := sarifLocation{Message: sarifMessage(message)}
	if path, inside := r.path(span.Start.Filename); inside {
		location.Physical.Artifact = sarifArtifact{URI: (&url.URL{Path: path}).String(), Base: "%SRCROOT%"}
	} else {
		path = "/" + strings.TrimPrefix(filepath.ToSlash(span.Start.Filename), "/")
		location.Physical.Artifact = sarifArtifact{URI: (&url.URL{Scheme: "file", Path: path}).String()}
	}
	location.Physical.Region = sarifRegion{span.Start.Line, r.column(span.Start), span.End.Line, r.column(span.End)}
	return location
}
