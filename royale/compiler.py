"""Drives numba so that it compiles no more than it must.

Left to itself, it makes machine code and a way in for Python for every function, and optimises each callee again in
every caller. Of our kernels, only those that Python calls get machine code.
"""

import gc
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from .kernel_cache import Cache


class Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], options: Any) -> None:
        ours = function.__module__.startswith("gunrack.")
        super().__init__(function, None, options, _Compiler if ours else compiler.Compiler)
        self._cache = Cache(self)
        self.as_callee = _Callee(function, None, options, _CalleeCompiler) if ours else self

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
