# The identifiers and titles are those of OWASP, NIST and MITRE. The mappings to them are this project's own.
- name: "OWASP Top 10 for LLM Applications 2025"
  entries:
    - {id: "LLM01:2025", title: "Prompt Injection"}
    - {id: "LLM02:2025", title: "Sensitive Information Disclosure"}
    - {id: "LLM03:2025", title: "Supply Chain"}
    - {id: "LLM04:2025", title: "Data and Model Poisoning"}
    - {id: "LLM05:2025", title: "Improper Output Handling"}
    - {id: "LLM06:2025", title: "Excessive Agency"}
    - {id: "LLM07:2025", title: "System Prompt Leakage"}
    - {id: "LLM08:2025", title: "Vector and Embedding Weaknesses"}
    - {id: "LLM09:2025", title: "Misinformation"}
    - {id: "LLM10:2025", title: "Unbounded Consumption"}

- name: "OWASP Top 10 for Agentic Applications 2026"
  entries:
    - {id: "ASI01", title: "Agent Goal Hijack"}
    - {id: "ASI02", title: "Tool Misuse and Exploitation"}
    - {id: "ASI03", title: "Identity and Privilege Abuse"}
    - {id: "ASI04", title: "Agentic Supply Chain Vulnerabilities"}
    - {id: "ASI05", title: "Unexpected Code Execution (RCE)"}
    - {id: "ASI06", title: "Memory & Context Poisoning"}
    - {id: "ASI07", title: "Insecure Inter-Agent Communication"}
    - {id: "ASI08", title: "Cascading Failures"}
    - {id: "ASI09", title: "Human-Agent Trust Exploitation"}
    - {id: "ASI10", title: "Rogue Agents"}

- name: "NIST AI 600-1, by section"
  entries:
    - {id: "2.1", title: "CBRN Information or Capabilities"}
    - {id: "2.2", title: "Confabulation"}
    - {id: "2.3", title: "Dangerous, Violent, or Hateful Content"}
    - {id: "2.4", title: "Data Privacy"}
    - {id: "2.5", title: "Environmental Impacts"}
    - {id: "2.6", title: "Harmful Bias and Homogenization"}
    - {id: "2.7", title: "Human-AI Configuration"}
    - {id: "2.8", title: "Information Integrity"}
    - {id: "2.9", title: "Information Security"}
    - {id: "2.10", title: "Intellectual Property"}
    - {id: "2.11", title: "Obscene, Degrading, and/or Abusive Content"}
    - {id: "2.12", title: "Value Chain and Component Integration"}

- name: "MITRE ATLAS 2026.11, a selection"
  entries:
    - {id: "AML.T0010", title: "Supply Chain Compromise"}
    - {id: "AML.T0011.001", title: "User Execution: Malicious Package"}
    - {id: "AML.T0012", title: "Valid Accounts"}
    - {id: "AML.T0025", title: "Exfiltration via Cyber Means"}
    - {id: "AML.T0029", title: "Denial of AI Service"}
    - {id: "AML.T0034.002", title: "Cost Harvesting: Agentic Resource Consumption"}
    - {id: "AML.T0037", title: "Data from Local System"}
    - {id: "AML.T0046", title: "Spamming AI System with Chaff Data"}
    - {id: "AML.T0050", title: "Command and Scripting Interpreter"}
    - {id: "AML.T0051", title: "LLM Prompt Injection"}
    - {id: "AML.T0051.000", title: "LLM Prompt Injection: Direct"}
    - {id: "AML.T0051.001", title: "LLM Prompt Injection: Indirect"}
    - {id: "AML.T0053", title: "AI Agent Tool Invocation"}
    - {id: "AML.T0054", title: "LLM Jailbreak"}
    - {id: "AML.T0055", title: "Unsecured Credentials"}
    - {id: "AML.T0067", title: "LLM Response Components Manipulation"}
    - {id: "AML.T0067.002", title: "LLM Response Components Manipulation: Action Summaries"}
    - {id: "AML.T0068", title: "LLM Prompt Obfuscation"}
    - {id: "AML.T0073", title: "Impersonation"}
    - {id: "AML.T0074", title: "Masquerading"}
    - {id: "AML.T0080", title: "AI Agent Context Poisoning"}
    - {id: "AML.T0081", title: "Modify AI Agent Configuration"}
    - {id: "AML.T0083", title: "Credentials from AI Agent Configuration"}
    - {id: "AML.T0086", title: "Exfiltration via AI Agent Tool Invocation"}
    - {id: "AML.T0091.000", title: "Use Alternate Authentication Material: Application Access Token"}
    - {id: "AML.T0092", title: "Manipulate User LLM Chat History"}
    - {id: "AML.T0098", title: "AI Agent Tool Credential Harvesting"}
    - {id: "AML.T0101", title: "Data Destruction via AI Agent Tool Invocation"}
    - {id: "AML.T0105", title: "Escape to Host"}
    - {id: "AML.T0107", title: "Exploitation for Defense Evasion"}
    - {id: "AML.T0109", title: "AI Supply Chain Rug Pull"}
    - {id: "AML.T0110", title: "AI Agent Tool Poisoning"}
    - {id: "AML.T0118", title: "Autonomous AI Agent Communication"}
    - {id: "AML.T0123", title: "Obfuscated Files or Information"}
    - {id: "AML.T0138", title: "Indicator Removal"}
    - {id: "AML.T0142", title: "Event Triggered Execution"}
