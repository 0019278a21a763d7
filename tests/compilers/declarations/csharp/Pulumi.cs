// The implicit conversions and `Add` methods decide which initializers compile, so they match the SDK's.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Threading.Tasks;

namespace Pulumi;

public sealed class Output<T> { }

public static class Output
{
    public static Output<T> Create<T>(T value) => new();
    public static Output<T> CreateSecret<T>(T value) => new();
    public static Output<T> CreateSecret<T>(Output<T> value) => new();
}

public class Input<T>
{
    private protected Input() { }
    public static implicit operator Input<T>(T value) => new();
    public static implicit operator Input<T>(Output<T> value) => new();
    public static implicit operator Output<T>(Input<T> value) => new();
}

public sealed class InputMap<T> : Input<ImmutableDictionary<string, T>>, IEnumerable
{
    public Input<T> this[string key] { set { } }
    public void Add(string key, Input<T> value) { }
    public void Add(InputMap<T> entries) { }
    public static implicit operator InputMap<T>(Dictionary<string, T> entries) => new();
    public static implicit operator InputMap<T>(ImmutableDictionary<string, T> entries) => new();
    IEnumerator IEnumerable.GetEnumerator() => throw new NotSupportedException();
}

public sealed class CustomTimeouts
{
    public TimeSpan? Create { get; set; }
    public TimeSpan? Update { get; set; }
    public TimeSpan? Delete { get; set; }
}

public sealed class CustomResourceOptions
{
    public CustomTimeouts? CustomTimeouts { get; set; }
    public bool? DeleteBeforeReplace { get; set; }
}

public sealed class Deployment
{
    public static Task<int> RunAsync(Action program) => Task.FromResult(0);
}
