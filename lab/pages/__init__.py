"""Offline HTML pages."""

from .page import GREY, PALETTE, Page, Section

__all__ = ["GREY", "PALETTE", "Page", "Section"]
