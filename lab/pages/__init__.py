"""Offline HTML pages."""

from .page import PALETTE, Page

__all__ = ["PALETTE", "Page"]
