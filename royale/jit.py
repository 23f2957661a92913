"""The project's one way to compile a function, and a quick way to call one."""

import functools
import gc
import inspect
import typing
from collections.abc import Callable
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
from numba._dispatcher import compute_fingerprint
from numba.core import codegen, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from .kernel_cache import Cache

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

ALLOCATORS = {"empty", "zeros", "ones", "full", "copy"}
"""The only ways in which our own kernels make arrays. None of them returns an array to another kernel."""
SCALARS = {float: types.float64, int: types.int64, bool: types.boolean}


def jit(function: Function) -> Function:
    """Compile `function` with exact floating point, and keep the result on disk."""
    return _compile(function, fastmath=False)


def jit_vectorised(function: Function) -> Function:
    """Like `jit`, but sums may be reordered so that loops use SIMD. Not for the rules, which must be exact."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def bind(kernel: Callable[..., Result], *fixed: Any) -> Callable[..., Result]:
    """`functools.partial` for a kernel, which spares each call numba's slow look at the types of its arguments.

    The parameters that are left must be annotated as `float`, `int`, `bool` or tuples of those, and are converted to
    that in each call. Arrays cannot be left, since nothing would check them. This compiles the kernel if need be.
    """
    if not isinstance(kernel, _Kernel):
        return functools.partial(kernel, *fixed)
    key = compute_fingerprint((0, *fixed))
    if key not in kernel.entries:
        left = list(inspect.signature(kernel.py_func).parameters.values())[len(fixed) :]
        signature = *map(numba.typeof, fixed), *(_scalar_type(each.annotation) for each in left)
        kernel.entries[key] = kernel.compile(signature)
    return functools.partial(kernel.entries[key], *fixed) if fixed else kernel.entries[key]


def _scalar_type(annotation: Any) -> types.Type:
    if typing.get_origin(annotation) is tuple:
        return types.Tuple([_scalar_type(item) for item in typing.get_args(annotation)])
    if annotation not in SCALARS:
        raise TypeError(f"bind leaves only numbers and tuples of them to each call, not {annotation}")
    return SCALARS[annotation]


def _compile(function: Function, fastmath: bool | set[str]) -> Function:
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return function
    ours = function.__module__.startswith("gunrack.")
    options = {"nopython": True, "fastmath": fastmath, "error_model": "numpy", "no_cfunc_wrapper": True}
    # Counting references to arrays is a tenth of a small kernel's time, and one that makes no array can do without.
    options["_nrt"] = not ours or not ALLOCATORS.isdisjoint(function.__code__.co_names)
    kernel = _Kernel(function, targetoptions=options, pipeline_class=_Compiler if ours else compiler.Compiler)
    kernel._cache = Cache(kernel)
    if ours:
        kernel.as_callee = _Callee(function, targetoptions=options, pipeline_class=_CalleeCompiler)
    return cast(Function, kernel)


class _Kernel(CPUDispatcher):
    _cache: Cache

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.as_callee: CPUDispatcher = self
        self.entries: dict[bytes, Callable[..., Any]] = {}
        """The machine code that `bind` has found, by the types of the fixed arguments."""

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self.as_callee)

    def compile(self, sig: Any) -> Any:
        collecting = gc.isenabled()
        gc.disable()  # or it walks all of numba's objects again and again
        try:
            with global_compiler_lock, self._cache.turn_to_compile():
                return super().compile(sig)
        finally:
            if collecting:
                gc.enable()


class _Callee(CPUDispatcher):
    """A kernel as other kernels call it: bitcode for them to take in, with no machine code and no way in for Python."""

    _compiler: Any

    def compile(self, sig: Any) -> Any:
        sig = tuple(map(types.unliteral, sig))  # or each constant argument would make a version of its own
        if sig not in self.overloads:
            cache = _CalleeCache(self)
            with cache.turn_to_compile():
                if (result := cache.load_overload(sig, self.targetctx)) is None:
                    cache.save_overload(sig, result := self._compiler.compile(sig, None))
            self.overloads[sig] = result._replace(entry_point=result.fndesc)  # numba wants any key here
            self.targetctx.insert_user_function(result.fndesc, result.fndesc, [result.library])


class _Library(codegen.JITCodeLibrary):
    def _optimize_functions(self, ll_module: llvm.ModuleRef) -> None:
        """Nothing, since the passes over the whole module do the same."""
        ll_module.data_layout = self._codegen._data_layout


class _Bitcode(_Library):
    def _optimize_final_module(self) -> None:
        """Only tidies up. Each caller optimises it together with its own code."""
        passes, builder = llvm.create_new_module_pass_manager(), self._codegen._pass_builder()
        passes.add_sroa_pass()
        passes.add_aggressive_dce_pass()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _Compiler(compiler.Compiler):
    library = _Library

    def compile_extra(self, func: Callable[..., Any]) -> compiler.CompileResult:
        self.state.library = self.library(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        self.state.flags.no_cpython_wrapper = self.state.flags.no_compile = self.library is _Bitcode
        return super().compile_extra(func)


class _CalleeCompiler(_Compiler):
    library = _Bitcode


class _CalleeCache(Cache):
    class _impl_class(Cache._impl_class):
        def get_filename_base(self, fullname: str, abiflags: str) -> str:
            return "callee-" + super().get_filename_base(fullname, abiflags)

        def reduce(self, cres: Any) -> tuple[Any, ...]:
            cres.fndesc.typemap = cres.fndesc.calltypes = None
            return cres.library._final_module.as_bitcode(), cres.fndesc, cres.signature

        def rebuild(self, target_context: Any, payload: tuple[Any, ...]) -> compiler.CompileResult:
            bitcode, fndesc, signature = payload
            library = _Bitcode(target_context.codegen(), fndesc.qualname)
            library._final_module, library._finalized = llvm.parse_bitcode(bitcode), True
            return compiler.compile_result(library=library, fndesc=fndesc, signature=signature)
