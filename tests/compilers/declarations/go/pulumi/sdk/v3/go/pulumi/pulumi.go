// Package pulumi declares the core types. As in the SDK, an input is an interface that no plain Go value satisfies.
package pulumi

type (
	Input          interface{ input() }
	StringPtrInput interface {
		Input
		stringPtr()
	}
	StringInput interface {
		StringPtrInput
		string()
	}
	StringMapInput interface {
		Input
		stringMap()
	}
	IntPtrInput  interface{ intPtr() }
	BoolPtrInput interface{ boolPtr() }
	ArrayInput   interface{ array() }
	Output       interface {
		Input
		output()
	}

	String       string
	StringOutput struct{ String }
	StringMap    map[string]StringInput
	Int          int
	Bool         bool
	Map          map[string]Input
	Array        []Input

	Context        struct{}
	ResourceOption interface{ option() }
	CustomTimeouts struct{ Create, Update, Delete string }
)

func (String) input()        {}
func (String) string()       {}
func (String) stringPtr()    {}
func (StringOutput) output() {}
func (StringMap) input()     {}
func (StringMap) stringMap() {}
func (Int) input()           {}
func (Int) intPtr()          {}
func (Bool) input()          {}
func (Bool) boolPtr()        {}
func (Map) input()           {}
func (Array) input()         {}
func (Array) array()         {}

func (*Context) Stack() string        { return "" }
func (*Context) Export(string, Input) {}

func Run(func(*Context) error)                 {}
func StringPtr(string) StringPtrInput          { return nil }
func IntPtr(int) IntPtrInput                   { return nil }
func Sprintf(string, ...any) StringOutput      { return StringOutput{} }
func ToStringMap(map[string]string) StringMap  { return nil }
func ToSecret(any) Output                      { return nil }
func Timeouts(*CustomTimeouts) ResourceOption  { return nil }
func DeleteBeforeReplace(bool) ResourceOption  { return nil }
func ReplaceOnChanges([]string) ResourceOption { return nil }
