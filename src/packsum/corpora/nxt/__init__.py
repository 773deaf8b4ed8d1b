"""ICSI and AMI in their official form, the XML of the NITE XML Toolkit (NXT)."""
