package scope

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
	"github.com/grafana/sobek/unistring"
)

func (r *resolver) request(specifier unistring.String) string {
	from := specifier.String()
	if !slices.Contains(r.Module.Requests, from) {
		r.Module.Requests = append(r.Module.Requests, from)
	}
	return from
}

func (r *resolver) importDeclaration(n *ast.ImportDeclaration) {
	clause := n.ImportClause
	if clause == nil && n.FromClause == nil && n.ModuleSpecifier != "" {
		r.request(n.ModuleSpecifier)
		return
	}
	if clause == nil || n.FromClause == nil {
		r.fail(n, "Malformed import declaration")
	}
	from := r.request(n.FromClause.ModuleSpecifier)
	// The tree has no positions for these names, but they come in order.
	offset := r.Offset(n.Idx1())
	add := func(local unistring.String, entry ImportEntry) {
		if keyword, _ := token.IsKeyword(string(local)); local == "" || keyword != 0 && keyword != token.ASYNC {
			r.fail(n, "Unexpected reserved word")
		}
		r.checkTarget(&ast.Identifier{Name: local, Idx: n.Idx})
		offset += max(0, strings.Index(r.Source[offset:], local.String()))
		entry.From, entry.Variable = from, r.declareLexical(local.String(), Import, offset)
		capture(entry.Variable)
		r.Module.Imports = append(r.Module.Imports, entry)
	}
	if id := clause.ImportedDefaultBinding; id != nil {
		add(id.Name, ImportEntry{Name: "default"})
	}
	if all := clause.NameSpaceImport; all != nil {
		add(all.ImportedBinding, ImportEntry{Namespace: true})
	}
	if named := clause.NamedImports; named != nil {
		for _, s := range named.ImportsList {
			add(cmp.Or(s.Alias, s.IdentifierName), ImportEntry{Name: r.exportName(n, s.IdentifierName)})
		}
	}
}

// exportName checks a name that may be written as a string.
func (r *resolver) exportName(n ast.Node, name unistring.String) string {
	if unistring.NewFromString(name.String()) != name {
		r.fail(n, "Invalid module export name: contains unpaired surrogate")
	}
	return name.String()
}

// export adds an entry. Until resolveExports, one without From has its local name in Import.
func (r *resolver) export(entry ExportEntry) {
	if r.exported[entry.Name] {
		r.failAt(entry.Offset, "Duplicate export of '%s'", entry.Name)
	}
	r.exported[entry.Name] = true
	r.Module.Exports = append(r.Module.Exports, entry)
}

func (r *resolver) exportDeclaration(n *ast.ExportDeclaration) {
	offset := r.Offset(n.Idx)
	exportVariable := func(id *ast.Identifier) {
		entry := ExportEntry{Name: id.Name.String(), Import: id.Name.String(), Offset: r.Offset(id.Idx)}
		if n.IsDefault {
			entry.Name = "default"
		}
		r.export(entry)
	}
	exportBindings := func(list []*ast.Binding) {
		for _, b := range list {
			boundNames(b.Target, exportVariable)
		}
	}
	switch {
	case n.Variable != nil:
		r.statement(n.Variable)
		exportBindings(n.Variable.List)
	case n.LexicalDeclaration != nil:
		r.statement(n.LexicalDeclaration)
		exportBindings(n.LexicalDeclaration.List)
	case n.HoistableDeclaration != nil:
		// The parser names an anonymous function "default", which no variable can be called.
		declaration := n.HoistableDeclaration.FunctionDeclaration
		if declaration.Function == nil {
			r.fail(n, "Unexpected token async")
		}
		r.statement(declaration)
		exportVariable(declaration.Function.Name)
		r.Module.Default = r.scope.Lookup("default")
	case n.ClassDeclaration != nil && n.ClassDeclaration.Class.Name != nil:
		r.statement(n.ClassDeclaration)
		exportVariable(n.ClassDeclaration.Class.Name)
	case n.IsDefault:
		if n.ClassDeclaration != nil {
			r.class(n.ClassDeclaration.Class)
		}
		r.expression(n.AssignExpression)
		exportVariable(&ast.Identifier{Name: "default", Idx: n.Idx})
		r.Module.Default = r.scope.add("default", Const, offset)
		r.Module.Default.ready = never
	case n.NamedExports != nil:
		for _, s := range n.NamedExports.ExportsList {
			entry := ExportEntry{Name: r.exportName(n, cmp.Or(s.Alias, s.IdentifierName)), Import: r.exportName(n, s.IdentifierName), Offset: offset}
			if n.FromClause != nil {
				entry.From = n.FromClause.ModuleSpecifier.String()
			} else if entry.Import == "default" {
				r.fail(n, "Unexpected reserved word")
			}
			r.export(entry)
		}
		if n.FromClause != nil {
			r.request(n.FromClause.ModuleSpecifier)
		}
	case n.FromClause == nil:
		r.fail(n, "Malformed export declaration")
	case n.ExportFromClause.Alias != "":
		from := r.request(n.FromClause.ModuleSpecifier)
		r.export(ExportEntry{Name: r.exportName(n, n.ExportFromClause.Alias), From: from, Namespace: true, Offset: offset})
	default:
		r.Module.Stars = append(r.Module.Stars, r.request(n.FromClause.ModuleSpecifier))
	}
}

// resolveExports finds the variable of each local export. An export of an import passes straight through.
func (r *resolver) resolveExports() {
	imports := map[*Variable]ImportEntry{}
	for _, entry := range r.Module.Imports {
		imports[entry.Variable] = entry
	}
	for i := range r.Module.Exports {
		entry := &r.Module.Exports[i]
		if entry.From != "" {
			continue
		}
		v := r.Top.Scope.Lookup(entry.Import)
		if v == nil {
			r.failAt(entry.Offset, "Export '%s' is not defined in module", entry.Import)
		}
		if imported, ok := imports[v]; ok {
			entry.From, entry.Import, entry.Namespace = imported.From, imported.Name, imported.Namespace
			continue
		}
		entry.Variable, entry.Import = v, ""
		v.Exported, v.Used, v.DeadZone = true, true, v.ready != 0
		capture(v)
	}
}
