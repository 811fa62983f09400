package compile

// Op is an operation. In the comments, a, b and c are the registers that an
// instruction names, d is its number, and k is the value in its second word.
type Op uint8

// The operations.
const (
	Move  Op = iota // a = b
	Const           // a = k

	Add // a = b + c
	Sub
	Mul
	Div
	Mod
	Pow
	And
	Or
	Xor
	Shl
	Sar
	Shr
	AddK // a = b + k, where k is an int32
	SubK
	MulK
	AndK
	OrK
	ShlK
	SarK
	ShrK
	Increment     // a = b + d, for a number or a BigInt; d is 1 or -1
	PostIncrement // a = numeric(b); b = a + d
	Negate
	Complement
	ToNumber
	ToString
	ToObject
	ToKey // a = b as a property key, after checking that c is not nullish
	TypeOf
	InstanceOf // a = b instanceof c
	In         // a = b in c

	Jump     // by d instructions
	JumpTrue // if a is truthy
	JumpFalse
	JumpNullish
	JumpNotNullish
	JumpIs // if a is k, which is no number or string
	JumpIsNot
	JumpType // if typeof a is the Type b
	JumpNotType
	JumpSame // if a === b
	JumpNotSame
	JumpSameK // if a === k
	JumpNotSameK
	JumpEqualK // if a == k, where k is an int32
	JumpNotEqualK
	JumpEqual // if a == b
	JumpNotEqual
	JumpLess // if a < b
	JumpNotLess
	JumpLessEqual
	JumpNotLessEqual
	JumpGreater
	JumpNotGreater
	JumpGreaterEqual
	JumpNotGreaterEqual
	JumpLessK // if a < k, where k is an int32
	JumpNotLessK
	JumpLessEqualK
	JumpNotLessEqualK
	JumpGreaterK
	JumpNotGreaterK
	JumpGreaterEqualK
	JumpNotGreaterEqualK

	NewEnvironment  // a = an environment for Scopes[d] inside b, with k variables; register 0 stands for the callee's
	CopyEnvironment // a = a copy of a, for the next turn of a loop over Scopes[d]
	OwnEnvironment  // a = the callee's environment
	GetVariable     // a = variable d of the environment b; throws in the dead zone
	SetVariable     // variable d of the environment b = a
	GetOuter        // a = variable d of the environment b hops out from the callee's
	SetOuter
	PeekVariable // GetVariable and GetOuter that may give the hole
	PeekOuter
	CheckHole // throw if a, named k, is in its dead zone
	NewBox    // a = a box that holds b
	GetBox    // a = the value in the box b, named k
	SetBox    // the value in the box b = a

	GetGlobal      // a = the global of Sites[d]
	SetGlobal      // the global of Sites[d] = a
	InitGlobal     // declare the global k as a; x is an InitGlobal kind
	DeleteGlobal   // a = delete k
	DeclareGlobals // check and create Globals, on the object a if that is not undefined
	JumpNoBinding  // if the object a has no binding k; b is 1 if Symbol.unscopables applies
	GetBinding     // a = the binding k of the object b
	SetBinding     // the binding k of the object b = a

	GetField     // a = b.name, through Sites[d]
	GetMethod    // the same, and the register after a = b
	GetLength    // GetField for length
	SetField     // b.name = a, through Sites[d]
	DefineField  // the same, but always makes an own property
	GetElement   // a = b[c]
	SetElement   // b[c] = a
	Define       // make b[c] = a; x holds Define flags
	Delete       // a = delete b[c]
	GetSuper     // a = b[c], with the register after b as receiver
	SetSuper     // likewise
	SuperBase    // a = the prototype of the home object of the function b
	GetPrototype // a = the prototype of b
	SetPrototype // as __proto__: a does in the literal b

	NewPrivate    // a = a private name described by k
	PrivateMethod // make a the method of the private name b, with the brand c; x holds Define flags
	GetPrivate    // a = b.#c
	SetPrivate    // b.#c = a
	DefinePrivate // add #c = a to b
	HasPrivate    // a = #c in b

	NewObject     // a = an object with the keys of Literals[d] and values from b on
	NewArray      // a = the c values from b on
	Append        // push a on the array b
	AppendAll     // push the values of the iterable a on the array b
	CopyFields    // copy the properties of b to a, but for the keys in the array c, if that is not register 0
	NewRegExp     // a = the pattern b with the flags c
	NewBigInt     // a = BigInts[d]
	GetTemplate   // a = the strings of Templates[d]
	Closure       // a = Children[d] in the environment b
	NewClass      // make the closure a a class that extends b, unless that is the hole; the next register = its prototype
	SetName       // name the function a after the key b
	SetHome       // the home object of a = b
	SetFields     // the class b initialises its instances with the function a
	GetFields     // a = that function of the class b
	Arguments     // a = the arguments object; x is 1 if it has no callee. It must come first
	Rest          // a = the arguments from d on, out of the arguments object b or, if that is register 0, first of all
	MapArguments  // a = the arguments object a, aliased to the parameters in the environment b
	SloppyThis    // make this an object
	GetNewTarget  // a = new.target
	GlobalThis    // a = the global object
	ImportMeta    // a = import.meta
	DynamicImport // a = import(b)

	// In a call, b holds the callee, and this and c arguments follow. The
	// register before b is for the callee's use, and the one before that for
	// new.target. If x has Spread, the one argument is an array of them.
	Call
	CallPlain // with undefined as this
	CallEval  // maybe a direct eval in Evals[k's low half], in the environment in its high half
	New
	Construct       // with new.target given
	ConstructResult // follows those two: a = this, unless a is an object
	Return
	ReturnUndefined
	DerivedResult  // a = what a derived constructor returns, given the operand b and this c
	Throw          // x is 1 if the exception is only passing through
	ThrowError     // throw the error of kind x with the message k
	CheckObject    // throw unless the iterator's result a is an object
	CheckCoercible // throw if a, to be destructured, is nullish
	CheckThisUnset // throw unless a is the hole
	GetIterator    // a and the next register = an iterator over b and its next method; x is an IteratorKind
	IteratorNext   // a = the next value of the iterator b; if there is none, undefined, and jump
	IteratorClose  // close the iterator b; if x is 1, drop any exception
	EnumerateKeys  // a and the next three = the state of a for-in loop over b
	NextKey        // a = the next key of the loop b, or jump
	StartGenerator // a = a generator that goes on from here; return it
	StartAsync     // a = a coroutine with a promise
	Yield          // a and the next register = what the generator b is resumed with, and how, after it yields a; x is 1 if a is a result already
	Await          // a = await a, in the coroutine b. Like Yield, it keeps the environment c.
	ResolveAsync   // resolve the promise of the coroutine b with a, or reject it if x is 1; return it

	// OpCount and the numbers after it are free for the interpreter's specialised instructions.
	OpCount
)

// The flags of Define and PrivateMethod.
const (
	DefineGetter = 1 << iota
	DefineSetter
	DefineHidden // not enumerable
)

// The kinds of InitGlobal.
const (
	InitLexical = iota
	InitFunction
	InitBlockFunction // does nothing if a lexical declaration has the name
)

// The flags of a call.
const (
	Spread = 1 << iota
	// Megamorphic is set by the interpreter once a call has had two targets.
	Megamorphic
)

// The kinds of GetIterator.
const (
	IterateAny    = iota // an array may stand for its iterator, with an index for its next method
	IterateObject        // a real iterator
	IterateAsync
)

// How a generator is resumed.
const (
	ResumeNext = iota
	ResumeThrow
	ResumeReturn
)

// The kinds of ThrowError.
const (
	TypeError = iota
	ReferenceError
)

// Type is a result of typeof.
type Type uint16

// The types, in the order of TypeNames.
const (
	TypeUndefined Type = iota
	TypeObject
	TypeBoolean
	TypeNumber
	TypeString
	TypeSymbol
	TypeBigInt
	TypeFunction
	TypeCount
)

// TypeNames returns what typeof gives for each Type.
func TypeNames() [TypeCount]string {
	return [...]string{"undefined", "object", "boolean", "number", "string", "symbol", "bigint", "function"}
}

// Instruction is the first word of an instruction. X and C together are also
// the signed number D. Further words hold a constant or an inline cache.
type Instruction struct {
	Op   Op
	X    uint8
	C    uint16
	A, B uint16
}

// D returns the instruction's number.
func (in Instruction) D() int { return int(int16(in.C))<<8 | int(in.X) }

func (in Instruction) word() uint64 {
	return uint64(in.Op) | uint64(in.X)<<8 | uint64(in.C)<<16 | uint64(in.A)<<32 | uint64(in.B)<<48
}

// Decode returns the instruction in a word of Function.Code.
func Decode(w uint64) Instruction {
	return Instruction{Op(w), uint8(w >> 8), uint16(w >> 16), uint16(w >> 32), uint16(w >> 48)}
}

// Words returns the length of an instruction.
func (op Op) Words() int {
	switch op {
	case GetGlobal, SetGlobal, GetField, GetMethod, GetLength, SetField, DefineField, NewObject, InstanceOf:
		return 3
	case Closure:
		return 4
	case Const, JumpIs, JumpIsNot, JumpSameK, JumpNotSameK, JumpEqualK, JumpNotEqualK, NewEnvironment, CheckHole, GetBox, InitGlobal,
		DeleteGlobal, JumpNoBinding, GetBinding, SetBinding, NewPrivate, ThrowError:
		return 2
	}
	if op >= AddK && op <= ShrK || op >= JumpLessK && op <= JumpNotGreaterEqualK || op.IsCall() {
		return 2
	}
	return 1
}

// IsCall reports whether op may push a frame.
func (op Op) IsCall() bool { return op >= Call && op <= Construct }

func (op Op) jumps() bool {
	return op >= Jump && op <= JumpNotGreaterEqualK || op == JumpNoBinding || op == IteratorNext || op == NextKey
}

func (op Op) fallsThrough() bool {
	switch op {
	case Jump, Return, ReturnUndefined, Throw, ThrowError, ResolveAsync:
		return false
	}
	return true
}
